"""Meshes from applications, in the folder that SHEAF_DATA names, against their dense solutions."""

import pytest
from surfaces import assert_dense_charges

NAMES = [
    "hacapk_input_sample.pbf",
    "hacapk_input_1ts.pbf",
    "hacapk_input_216h.pbf.gz",
    "bempp_cube_grid.msh",
    "ribcage4-h-4.msh.gz",
    "ribcage4-h-4_v41.msh.gz",
    "gridap_model_v41.msh.gz",
    "plate_holes_binary.stl",
    "tray_bottom_ascii.stl.gz",
    "fixed_top.ply.gz",
    "spot.obj.gz",
]


@pytest.mark.parametrize("tolerance", [1e-4, 1e-6])
@pytest.mark.parametrize("name", NAMES)
def test_each_bodys_charge(sheaf, meshes, name, tolerance):
    assert_dense_charges(sheaf.report("bem", meshes / name, "--tol", str(tolerance)), meshes / name)
