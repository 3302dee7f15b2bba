#include "algebra.h"

#include "files/output.h"
#include "io/sparse.h"
#include "job/device.h"

#include <inttypes.h>
#include <string.h>

/* Lets an operand of one matrix serve all of the other's. */
static bool match_counts(algebra *all, const path_list *files, io_error *error)
{
    if (all->a.count == all->b.count)
        return true;
    if (all->a.count == 1)
        operand_share(&all->a, all->b.count);
    else if (all->b.count == 1)
        operand_share(&all->b, all->a.count);
    else
        return IO_REFUSE(error,
                         "%s: it holds %" PRId64 " matrices, but %s holds %" PRId64
                         "; give as many, or one to share",
                         files->paths[1], all->b.count, files->paths[0], all->a.count);
    return true;
}

static bool read_operands(algebra *all, const options *given, io_error *error)
{
    const path_list *files = &given->files;
    const bool has_b = files->count > 1, is_product = given->command == COMMAND_MULTIPLY;
    if (!operand_read(&all->a, files->paths[0], error) ||
        (has_b &&
         (!operand_read(&all->b, files->paths[1], error) || !operands_pair_by_name(&all->a, &all->b, error))))
        return false;
    if (is_product)
        part_take_as_vector(all->b.parts, all->a.parts->array.cols);
    else
        part_take_as_vector(has_b ? all->b.parts : all->a.parts,
                            has_b && all->a.parts->array.vector ? all->a.parts->array.rows : 0);
    sheaf_type type = operands_type(&all->a, &all->b);
    if (given->alpha.im != 0 || given->beta.im != 0)
        type = type_with(true, type_is_single(type));
    if (!operand_make_batch(&all->a, type, is_product ? operand_order(&all->a) : SHEAF_ROW_MAJOR, error))
        return false;
    return !has_b ||
           (operand_make_batch(&all->b, type, is_product ? operand_order(&all->b) : SHEAF_ROW_MAJOR, error) &&
            operands_check_stacks(&all->a, &all->b, error) && match_counts(all, files, error));
}

bool algebra_run(job *work, algebra_step *compute)
{
    algebra all = {.a.keeps_sparse = true, .b.keeps_sparse = true};
    const bool done = read_operands(&all, work->given, &work->error) && compute(work, &all);
    (void)sheaf_sparse_free(work->ctx, &all.sparse);
    result_free(&all.dense);
    operand_free(&all.b);
    operand_free(&all.a);
    return done;
}

bool algebra_is_sparse(const algebra *all)
{
    return operand_sparse(&all->a) && (all->b.part_count == 0 || operand_sparse(&all->b));
}

bool algebra_prepare(job *work, algebra *all)
{
    const options *given = work->given;
    const bool allows_sparse = output_holds_sparse(given->output);
    if (given->sparse && !allows_sparse)
        return IO_REFUSE(&work->error, "%s: %s is dense; with --sparse, use .mtx or .npz", given->output,
                         output_format(given->output) == IO_NPY ? "a .npy file" : "a table");
    if (given->sparse && all->a.batch.count != 1)
        return IO_REFUSE(&work->error, "%s: a sparse file holds one matrix, but there are %" PRId64,
                         given->output, all->a.batch.count);
    all->writes_sparse = given->sparse || (algebra_is_sparse(all) && allows_sparse && !given->dense);
    report_set(work->report, "layout", json_string(all->writes_sparse ? "sparse" : "dense"));
    if (all->writes_sparse && algebra_is_sparse(all))
        return true;

    /* A sum and a copy, like a product, have A's rows and B's columns. */
    const operand *b = all->b.part_count > 0 ? &all->b : &all->a;
    if (!result_allocate(&all->dense, RESULT_PRODUCT, &all->a, b, &work->error) ||
        !output_check_shapes(given->output, &all->dense, &work->error))
        return false;
    report_batch(work->report, &all->dense.batch);
    return true;
}

static void scatter(const sheaf_sparse *a, const result *to, int64_t index)
{
    io_array member;
    (void)result_array(to, index, index + 1, &member);
    io_sparse_visit(a, io_array_add, &member);
}

void algebra_copy(const operand *input, const result *to)
{
    for (int64_t i = 0; i < to->batch.count; i++) {
        const matrix member = batch_member(&to->batch, i);
        if (operand_sparse(input))
            scatter(operand_sparse(input), to, i);
        else
            memcpy(member.values, batch_member(&input->batch, i).values, (size_t)matrix_bytes(member));
    }
}

static bool gather_nonzeros(job *work, algebra *all)
{
    const matrix only = batch_member(&all->dense.batch, 0);
    sheaf_sparse whole =
        sheaf_sparse_csr(only.type, only.rows, only.cols, only.rows * only.cols, NULL, NULL, only.values);
    whole.format = SHEAF_DENSE;
    whole.order = SHEAF_ROW_MAJOR;
    return device_place(work, &whole, SHEAF_CSR, SHEAF_NO_TRANS, &all->sparse) &&
           device_fetch(work, &all->sparse);
}

bool algebra_write(job *work, algebra *all)
{
    const sheaf_sparse *c = &all->sparse;
    if (!all->writes_sparse) {
        if (algebra_is_sparse(all))
            scatter(c, &all->dense, 0);
        return output_write(work->given->output, &all->dense, &work->error);
    }
    if (!algebra_is_sparse(all) && !gather_nonzeros(work, all))
        return false;
    const sheaf_batch sizes = sheaf_batch_strided(c->type, NULL, c->rows, c->cols, 1);
    report_batch(work->report, &sizes);
    report_set(work->report, "entries", json_integer(c->entries));
    return output_write_sparse(work->given->output, c, &work->error);
}
