/* Finite elements for −Δu + u = x·y on quadrilaterals, with the hierarchic basis of integrated Legendre
 * polynomials. */
#ifndef DEMO_ELEMENT_H
#define DEMO_ELEMENT_H

enum { MAX_ORDER = 8 };

typedef struct point {
    double x, y;
} point;

typedef struct element {
    int order;           /* of the polynomials in each direction */
    point corners[2][2]; /* corners[j][i] is the image of (2i − 1, 2j − 1) */
} element;

static inline int element_unknowns(const element *e)
{
    return (e->order + 1) * (e->order + 1);
}

/* Writes the sum of the stiffness and mass matrices, which is positive definite, and the load vector. */
void element_assemble(const element *e, double *matrix, double *load);

#endif
