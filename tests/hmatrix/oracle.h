/* The built-in kernels, by other methods than the library's. */
#ifndef SHEAF_TESTS_HMATRIX_ORACLE_H
#define SHEAF_TESTS_HMATRIX_ORACLE_H

#include "support/matrix.h"

#define PI 3.14159265358979323846

typedef struct point {
    double x, y, z;
} point;

/* Point i, with zeros for the dimensions that it lacks. Without coordinates it is the triangle's centroid. */
point point_of(const sheaf_points *points, int i);
double distance(point p, point q);

/* ∫ exp(i·wavenumber·r) dS / (4π·r), to about 14 digits, or 8 for a type of single precision. */
number triangle_integral(sheaf_type type, point target, const double *corners, double wavenumber);

double matern(double smoothness, double s);

matrix kernel_matrix(sheaf_type type, const sheaf_points *rows, const sheaf_points *cols,
                     const sheaf_kernel *kernel);

#endif
