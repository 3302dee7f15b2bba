/* The conductors of sheaf bem, and the charge on them. */
#ifndef SHEAF_CLI_SURFACE_H
#define SHEAF_CLI_SURFACE_H

#include "io/mesh.h"
#include "job/commands.h"

#include <stdio.h>

/* Each array has an item for each triangle. */
typedef struct surface {
    int32_t count;
    double *corners;    /* nine coordinates, in metres */
    double *potentials; /* in volts */
    double *densities;  /* in coulombs per square metre; divided by ε₀ until they have been checked */
    /* Only the leading rank has these. */
    io_mesh mesh;
    int32_t *bodies, body_count;
} surface;

/* Reads the job's mesh or makes its sphere, warns of what is left out, and shares it among the ranks. */
bool surface_load(job *work, surface *all);
void surface_free(surface *all);

typedef struct body_sums {
    int64_t triangles;
    double area, charge;
    double gross; /* the charge if all of it were positive */
} body_sums;

/* For each body, on the leading rank; to be released with free; or NULL. */
body_sums *surface_sums(const surface *all, io_error *error);

/* Reports the mesh, and the charges that the densities add up to. */
bool surface_report(job *work, const surface *all);

/* As VTK's unstructured grid. False, with errno set, if the file fails. */
bool surface_write_vtu(FILE *file, const surface *all);

#endif
