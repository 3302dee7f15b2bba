/* The alpha and beta of a product. */
#pragma once

#include "cuda/tiles/scalar.cuh"

template <typename T>
struct product_factors {
    T alpha, beta;
    bool reads_c, reads_inputs;

    template <typename Task>
    explicit product_factors(const Task &task)
        : alpha(make_scalar<T>(task.alpha.re, task.alpha.im)),
          beta(make_scalar<T>(task.beta.re, task.beta.im)), reads_c(task.beta.re != 0 || task.beta.im != 0),
          reads_inputs(task.alpha.re != 0 || task.alpha.im != 0)
    {
    }
    DEVICE T operator()(T old, T sum) const
    {
        const T scaled = times_factor(alpha, sum);
        return reads_c ? scaled + times_factor(beta, old) : scaled;
    }
};
