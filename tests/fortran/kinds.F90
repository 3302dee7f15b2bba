! The tests of the array forms, once for each kind. UNIT is the imaginary unit, or 0.

#define LETTER "s"
#define PRECISION c_float
#define NUMBER real(wp)
#define ELEMENT SHEAF_F32
#define UNIT 0
module tests_s
#include "kind.inc"
end module
#undef LETTER
#undef PRECISION
#undef NUMBER
#undef ELEMENT
#undef UNIT

#define LETTER "d"
#define PRECISION c_double
#define NUMBER real(wp)
#define ELEMENT SHEAF_F64
#define UNIT 0
module tests_d
#include "kind.inc"
end module
#undef LETTER
#undef PRECISION
#undef NUMBER
#undef ELEMENT
#undef UNIT

#define LETTER "c"
#define PRECISION c_float
#define NUMBER complex(wp)
#define ELEMENT SHEAF_C64
#define UNIT (0, 1)
module tests_c
#include "kind.inc"
end module
#undef LETTER
#undef PRECISION
#undef NUMBER
#undef ELEMENT
#undef UNIT

#define LETTER "z"
#define PRECISION c_double
#define NUMBER complex(wp)
#define ELEMENT SHEAF_C128
#define UNIT (0, 1)
module tests_z
#include "kind.inc"
end module
