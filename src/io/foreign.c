#include "io/foreign.h"

#include <string.h>
#include <strings.h>

static const char by_scipy[] =
    "numpy.save('a.npy', scipy.io.loadmat(FILE)[NAME]), or scipy.io.mmwrite if it is sparse";

/* Version 4 has no mark. It opens with a type under 5000, in four bytes of either order. */
static bool is_matlab_4(const char *name, const char *start, int64_t length)
{
    const char *ending = strrchr(name, '.');
    return ending && strcasecmp(ending, ".mat") == 0 && length >= 4 && memmem(start, 4, "\0\0", 2);
}

bool foreign_check(const char *name, const char *start, int64_t length, io_error *error)
{
    static const struct {
        const char *mark, *format, *way;
    } formats[] = {
        {"MATLAB 7.3 MAT-file", "a MATLAB 7.3 file (HDF5)",
         "numpy.save('a.npy', h5py.File(FILE)[NAME][()].T), or MATLAB's writematrix(A, 'a.csv')"},
        {"MATLAB 5.0 MAT-file", "a MATLAB file", by_scipy},
        {"\x89HDF\r\n", "an HDF5 file", "numpy.save('a.npy', h5py.File(FILE)[NAME][()])"},
        {"# Created by Octave", "a file of Octave's variables", "Octave's csvwrite('a.csv', A)"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook", "Save As, to CSV"},
    };
    static const char refusal[] = "%s: this is %s, which is not read; convert it with %s";
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++)
        if (strncmp(start, formats[i].mark, strlen(formats[i].mark)) == 0)
            return IO_REFUSE(error, refusal, name, formats[i].format, formats[i].way);
    return !is_matlab_4(name, start, length) || IO_REFUSE(error, refusal, name, "a MATLAB file", by_scipy);
}
