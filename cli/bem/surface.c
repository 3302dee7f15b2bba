#include "surface.h"

#include "io/array.h"
#include "job/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEVEL_DIGITS_MAX = 2,
    HOST_BYTES = 136,           /* of a triangle, in a `surface` with its mesh */
    MATRIX_BYTES_MIN = 1500,    /* of a sphere's triangle: the dense leaves, and rank 1 for the others */
    TRIAL_COUNT_MIN = 10000000, /* a smaller sphere is refused soon enough by the library */
};

static const char sphere_prefix[] = "sphere:";

/* The library finds the matrix's true size only once it has the mesh and the blocks, which for the largest
 * spheres take minutes, or more memory than there is. */
static bool has_room(job *work, const char *name, double count)
{
    const double share = count * MATRIX_BYTES_MIN / (ranks_team(work) ? work->team.count : 1);
    const bool is_host = strcmp(sheaf_device_name(work->ctx), "cpu") == 0;
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    void *trial = NULL;
    if (count * HOST_BYTES + (is_host ? share : 0) < installed &&
        (is_host || count < TRIAL_COUNT_MIN || sheaf_malloc(work->ctx, &trial, (size_t)share) == SHEAF_OK))
        return !trial || job_check(work, sheaf_free(work->ctx, trial));
    io_describe(&work->error, IO_NO_RESOURCE,
                "%s: out of memory: its %.3g triangles need %.3g GB for the mesh, and over %.3g GB on %s for "
                "the matrix at any tolerance",
                name, count, 1e-9 * count * HOST_BYTES, 1e-9 * share, sheaf_device_name(work->ctx));
    return false;
}

static bool make_sphere(job *work, const char *name, io_mesh *mesh)
{
    const char *digits = name + strlen(sphere_prefix);
    const size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > LEVEL_DIGITS_MAX || digits[length] != '\0')
        return IO_REFUSE(&work->error, "%s: the level must be a whole number from 0 to %d, as in sphere:4",
                         name, MESH_SPHERE_LEVEL_MAX);
    const int level = (int)strtol(digits, NULL, 10);
    return has_room(work, name, ldexp(20, 2 * level)) && mesh_sphere(mesh, level, &work->error);
}

static void warn_of(const char *name, mesh_omission omission, const char *kind)
{
    if (omission.count > 0)
        report_warning("%s: left out %" PRId64 " %s triangle%s; the first is in face %" PRId64, name,
                       omission.count, kind, omission.count == 1 ? "" : "s", omission.first);
}

static void warn(const char *name, const io_mesh *mesh)
{
    warn_of(name, mesh->flat, "zero-area");
    warn_of(name, mesh->repeated, "repeated");
}

static bool read_mesh(job *work, const char *name, io_mesh *mesh)
{
    if (!mesh_read(mesh, name, &work->error))
        return false;
    if (work->given->has_potential) {
        free(mesh->potentials);
        mesh->potentials = NULL;
    }
    return mesh_merge_contacts(mesh, name, &work->error);
}

static bool read_surface(job *work, surface *all)
{
    const options *given = work->given;
    io_error *error = &work->error;
    const char *name = given->files.paths[0];
    const bool is_sphere = strncmp(name, sphere_prefix, strlen(sphere_prefix)) == 0;
    if (!(is_sphere ? make_sphere : read_mesh)(work, name, &all->mesh))
        return false;
    if (given->unit > 0)
        mesh_scale(&all->mesh, given->unit);
    if (!given->quiet)
        warn(name, &all->mesh);

    all->count = all->mesh.count;
    all->bodies = mesh_bodies(&all->mesh, &all->body_count, error);
    all->corners = mesh_corners(&all->mesh, error);
    all->potentials = io_allocate(all->count, sizeof(double), name, error);
    const double *own = all->mesh.potentials;
    for (int32_t t = 0; all->potentials && t < all->count; t++)
        all->potentials[t] = own ? own[t] : given->potential;
    return all->bodies && all->corners && all->potentials;
}

bool surface_load(job *work, surface *all)
{
    if (ranks_lead(work) && !read_surface(work, all))
        return false;
    int32_t count = all->count;
    if (!ranks_collect(work, (void **)&all->corners, &count, 9 * sizeof(double)) ||
        !ranks_collect(work, (void **)&all->potentials, &all->count, sizeof(double)))
        return false;
    all->densities = io_allocate(all->count, sizeof(double), "the densities", &work->error);
    return all->densities;
}

void surface_free(surface *all)
{
    free(all->corners);
    free(all->potentials);
    free(all->densities);
    free(all->bodies);
    mesh_free(&all->mesh);
}

body_sums *surface_sums(const surface *all, io_error *error)
{
    body_sums *sums = io_allocate(all->body_count, sizeof *sums, "the bodies", error);
    for (int32_t t = 0; sums && t < all->count; t++) {
        body_sums *body = &sums[all->bodies[t]];
        const double area = mesh_area(&all->mesh, t);
        body->triangles++;
        body->area += area;
        body->charge += all->densities[t] * area;
        body->gross += fabs(all->densities[t]) * area;
    }
    return sums;
}

bool surface_report(job *work, const surface *all)
{
    body_sums *sums = surface_sums(all, &work->error);
    if (!sums)
        return false;
    json_t *bodies = json_array();
    double total = 0;
    for (int32_t b = 0; b < all->body_count; b++) {
        total += sums[b].charge;
        (void)json_array_append_new(bodies, json_pack("{sI so}", "triangles", (json_int_t)sums[b].triangles,
                                                      "charge", report_real(sums[b].charge)));
    }
    free(sums);

    report_set(work->report, "file", report_text(work->given->files.paths[0]));
    report_set(work->report, "triangles", json_integer(all->count));
    report_set(work->report, "left_out",
               json_pack("{sI sI sI}", "zero_area", (json_int_t)all->mesh.flat.count, "repeated",
                         (json_int_t)all->mesh.repeated.count, "unsupported",
                         (json_int_t)all->mesh.flat_volumes));
    report_set(work->report, "overlapping", json_integer(all->mesh.covered));
    report_set(work->report, "charge", report_real(total));
    report_set(work->report, "bodies", bodies);
    return true;
}
