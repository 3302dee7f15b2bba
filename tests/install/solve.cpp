// The headers from C++.
#include <sheaf/sheaf.h>

#include <iostream>
#include <memory>
#include <vector>

int main()
{
    std::vector<double> matrix{4, 2, 7, 6}, x{18, 14};
    const auto a = sheaf_batch_strided(SHEAF_F64, matrix.data(), 2, 2, 1);
    const auto b = sheaf_batch_strided(SHEAF_F64, x.data(), 2, 1, 1);
    int32_t info = 0;

    sheaf_context *ctx = nullptr;
    const sheaf_status opened = sheaf_create(&ctx, "auto");
    const std::unique_ptr<sheaf_context, decltype(&sheaf_destroy)> owner(ctx, sheaf_destroy);
    if (opened != SHEAF_OK || sheaf_solve(ctx, &a, &b, &info) != SHEAF_OK) {
        std::cerr << sheaf_last_error(ctx) << '\n';
        return 1;
    }
    std::cout << "x = (" << x[0] << ", " << x[1] << "), info = " << info << '\n';
}
