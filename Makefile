# CMake and Ninja do the work; docs/development.md describes the targets and variables.
BUILD ?= build
export PATH := $(PATH):/usr/local/cuda/bin

# The compute capabilities of this machine's GPUs, of those that the CUDA back end supports.
GPUS := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | \
                awk '/^[0-9.]+$$/ && $$1 >= 8 { print $$1 * 10 }' | sort -u | paste -sd ';')
NVCC := $(shell PATH="$(PATH)" command -v nvcc)
CUDA ?= $(if $(and $(GPUS),$(NVCC)),auto,0)
CUDA_ARCH ?= $(or $(GPUS),90)
WITH_CUDA := -DSHEAF_CUDA=$(if $(filter auto,$(CUDA)),AUTO,ON) "-DCMAKE_CUDA_ARCHITECTURES=$(CUDA_ARCH)"

.PHONY: all configure demo test test-gpu lint abi-build abi abi-baseline clean

all: configure
	cmake --build $(BUILD)

configure:
	@scripts/install-packages build
	@$(if $(NVCC),,$(if $(filter 1,$(CUDA)),$(error CUDA=1 needs nvcc on the PATH), \
	    $(if $(GPUS),echo "There is a GPU but no nvcc: building for the CPU only.")))
	cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING \
	    $(if $(filter 1 auto,$(CUDA)),$(WITH_CUDA),-DSHEAF_CUDA=OFF) $(CMAKE_FLAGS)

demo: all
	$(BUILD)/sheaf-demo

test: all
	@scripts/install-packages test
	scripts/test $(BUILD)

# A copied build is used as it is.
test-gpu: $(if $(COPIED),,all)
	@$(if $(COPIED),,scripts/install-packages test)
	scripts/test-gpu $(BUILD)

lint: configure
	@scripts/install-packages lint
	scripts/lint $(BUILD)

# The guard has a folder of its own, in which all but the kernels have debug information.
ABI_LIBRARIES := sheaf sheaf_fortran sheaf_magma sheaf_mpi
ABI := tests/abi/baseline $(ABI_LIBRARIES:%=build-abi/lib%.so) --headers include/sheaf --headers magma/include

abi-build:
	@scripts/install-packages abi
	$(MAKE) configure BUILD=build-abi CUDA=0 "CMAKE_FLAGS=-DSHEAF_DEBUG_INTERFACE=ON -DSHEAF_WERROR=ON"
	cmake --build build-abi --target $(ABI_LIBRARIES)

abi: abi-build
	scripts/abi.py check $(ABI)

abi-baseline: abi-build
	scripts/abi.py renew $(ABI)

clean:
	rm -rf $(BUILD)
