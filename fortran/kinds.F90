! The procedures that are written once for all kinds.

#define NUMBER real(c_float)
#define ELEMENT SHEAF_F32
module sheaf_sections_s
#include "sections.inc"
end module
module sheaf_entries_s
#include "entries.inc"
end module
#undef NUMBER
#undef ELEMENT

#define NUMBER real(c_double)
#define ELEMENT SHEAF_F64
module sheaf_sections_d
#include "sections.inc"
end module
module sheaf_entries_d
#include "entries.inc"
end module
#undef NUMBER
#undef ELEMENT

#define NUMBER complex(c_float)
#define ELEMENT SHEAF_C64
module sheaf_sections_c
#include "sections.inc"
end module
module sheaf_entries_c
#include "entries.inc"
end module
#undef NUMBER
#undef ELEMENT

#define NUMBER complex(c_double)
#define ELEMENT SHEAF_C128
module sheaf_sections_z
#include "sections.inc"
end module
module sheaf_entries_z
#include "entries.inc"
end module
#undef NUMBER
#undef ELEMENT

#define NUMBER integer(c_int32_t)
#define ELEMENT SHEAF_I32
module sheaf_sections_i
#include "sections.inc"
end module
