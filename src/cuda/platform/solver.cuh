/* cuSOLVER. It is not linked, since the program may have loaded one from before syevBatched, or have none. */
#pragma once

#include "cuda/platform/device.cuh"

#include <cusolverDn.h>

struct cusolver_calls {
    void *const library = open();
    bool is_complete = library != nullptr;

    static void *open();
    void *find(const char *name);

#define CALL(name, symbol) decltype(&symbol) name = reinterpret_cast<decltype(&symbol)>(find(#symbol))
    CALL(create, cusolverDnCreate);
    CALL(create_options, cusolverDnCreateParams);
    CALL(set_stream, cusolverDnSetStream);
    CALL(syev_sizes, cusolverDnXsyevBatched_bufferSize);
    CALL(syev, cusolverDnXsyevBatched);
    CALL(getrf_sizes, cusolverDnXgetrf_bufferSize);
    CALL(getrf, cusolverDnXgetrf);
    CALL(destroy_options, cusolverDnDestroyParams);
    CALL(destroy, cusolverDnDestroy);
#undef CALL
};

const cusolver_calls &cusolver();
sheaf_status checked(sheaf_context *ctx, cusolverStatus_t status);
cudaDataType data_type(sheaf_type type);

/* Starts it on the context's stream. */
sheaf_status prepare_solver(sheaf_context *ctx);
/* The room on the host outlives the call, since queued work may use it. */
sheaf_status take_solver_rooms(sheaf_context *ctx, size_t bytes, size_t host_bytes, void **work);
