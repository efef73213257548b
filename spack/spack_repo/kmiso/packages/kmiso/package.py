import os
from pathlib import Path

from spack.package import (
    Executable,
    SkipTest,
    check_outputs,
    conflicts,
    depends_on,
    extends,
    install_tree,
    join_path,
    license,
    requires,
    run_after,
    variant,
    version,
)

try:
    from spack_repo.builtin.build_systems.cmake import CMakePackage
    from spack_repo.builtin.build_systems.cuda import CudaPackage
    from spack_repo.builtin.build_systems.rocm import ROCmPackage

    # A bare %gcc would also match a build that takes only its Fortran compiler from GCC.
    CXX_IS = "%cxx="
except ImportError:
    # Spack 0.23 holds the build systems itself, and has one compiler for all languages.
    from spack.package import CMakePackage, CudaPackage, ROCmPackage

    CXX_IS = "%"


class Kmiso(CMakePackage, CudaPackage, ROCmPackage):
    """A C++20 library and program for magnetohydrodynamics on Kokkos and MPI."""

    # The source is the checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("openmp", default=False, description="Use Kokkos' OpenMP backend")
    variant("shared", default=True, description="Build shared libraries")
    variant("fortran", default=False, description="Build the Fortran module")
    variant("python", default=False, description="Install the Python package")
    variant("benchmarks", default=False, description="Install kmiso_bench")

    # Kokkos is built for one GPU architecture, so these replace the inherited lists.
    variant(
        "cuda_arch",
        default="none",
        values=("none", *CudaPackage.cuda_arch_values),
        multi=False,
        sticky=True,
        when="+cuda",
        description="The NVIDIA GPU's architecture",
    )
    variant(
        "amdgpu_target",
        default="none",
        values=("none", *ROCmPackage.amdgpu_targets),
        multi=False,
        sticky=True,
        when="+rocm",
        description="The AMD GPU's architecture",
    )

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.25:", type="build")
    depends_on("cli11@2:", type="build")

    depends_on("mpi")
    depends_on("hdf5@1.10.2: +hl")
    depends_on("fmt@9:")
    depends_on("yaml-cpp@0.7:")
    depends_on("benchmark", when="+benchmarks")

    # kmiso runs on Kokkos' default backend, so Kokkos must lack those that outrank the chosen one.
    depends_on("kokkos@3.4:")
    depends_on("kokkos ~cuda", when="~cuda")
    depends_on("kokkos ~rocm", when="~rocm")
    depends_on("kokkos ~openmp", when="~openmp ~cuda ~rocm")
    depends_on("kokkos +openmp ~sycl", when="+openmp")
    depends_on("kokkos@4: +cuda ~cmake_lang", when="+cuda")
    depends_on("kokkos@4: +rocm ~cmake_lang", when="+rocm")
    depends_on("kokkos +wrapper", when=f"+cuda {CXX_IS}gcc")
    depends_on("kokkos ~wrapper", when=f"+cuda {CXX_IS}clang")
    depends_on("cuda@12:", when="+cuda")  # The first nvcc with C++20.
    # Only a preference, since "@:" matches all. Clang would win by needing no wrapper.
    requires(f"{CXX_IS}gcc", "@:", policy="any_of", when="+cuda")

    # Kernels has no ROCm variant: it takes that backend from Kokkos.
    depends_on("kokkos-kernels@3.4:")
    depends_on("kokkos-kernels +openmp", when="+openmp")
    # Spack does not match an external Kernels' version to that of Kokkos.
    depends_on("kokkos-kernels@4:", when="^kokkos@4:")

    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels +cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")

    # A static Kokkos would put a copy of its state into each shared library.
    depends_on("kokkos +shared", when="+shared")
    depends_on("kokkos-kernels +shared", when="+shared")

    extends("python", when="+python")
    depends_on("python@3.10:", type=("build", "run"), when="+python")
    for tool in ("py-pip", "py-setuptools@61:", "py-wheel"):
        depends_on(tool, type="build", when="+python")
    for library in ("py-numpy@1.24:", "py-h5py@3.7:", "py-matplotlib@3.6:", "py-pyyaml@6:"):
        depends_on(library, type=("build", "run"), when="+python")

    conflicts("+cuda", when="+rocm", msg="Choose one GPU backend")
    conflicts("cuda_arch=none", when="+cuda", msg="Name the GPU, as in cuda_arch=90")
    conflicts("amdgpu_target=none", when="+rocm", msg="Name the GPU, as in amdgpu_target=gfx90a")
    conflicts("^cuda@13:", when="+cuda ^kokkos@:4.7.00", msg="CUDA 13 needs Kokkos 4.7.01")
    for old in ("gcc@:10", "clang@:9", "intel"):
        conflicts(f"{CXX_IS}{old}", msg="kmiso needs a compiler with C++20")
    for system in ("darwin", "freebsd", "windows"):
        conflicts(f"platform={system}", msg="kmiso runs on Linux only")

    sanity_check_is_file = ["bin/kmiso"]
    sanity_check_is_dir = ["include/kmiso", "share/kmiso/configs", "share/kmiso/examples"]

    test_requires_compiler = True

    def setup_run_environment(self, env):
        # Code that links kmiso is sent to Kokkos' nvcc_wrapper, which looks for nvcc here.
        if self.spec.satisfies("+cuda"):
            env.set("CUDA_ROOT", self.spec["cuda"].prefix)

    def setup_build_environment(self, env):
        self.setup_run_environment(env)

    def cmake_args(self):
        args = [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("KMISO_FORTRAN", "fortran"),
            self.define_from_variant("KMISO_BUILD_BENCHMARKS", "benchmarks"),
            self.define("KMISO_BUILD_TESTS", False),
            # Spack's compiler wrappers set the target.
            self.define("KMISO_NATIVE", False),
            *self._kokkos_args(),
        ]
        # Only the backend that runs the kernels is named; beside a GPU, OpenMP serves the host.
        for chosen, backend in (("+cuda", "CUDA"), ("+rocm", "HIP"), ("+openmp", "OPENMP")):
            if self.spec.satisfies(chosen):
                args.append(self.define(f"Kokkos_ENABLE_{backend}", True))
                break
        return args

    def _kokkos_args(self):
        """The options that kmiso and the code that links it both need."""
        args = [self.define("Kokkos_ROOT", self.spec["kokkos"].prefix)]
        if self.spec.satisfies("+rocm"):
            args.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return args

    @run_after("install", when="+python")
    def install_python_package(self):
        # setuptools writes beside the sources, which under dev-build are the user's own.
        copy = join_path(self.stage.path, "python-package")
        install_tree(join_path(self.stage.source_path, "python"), copy)
        offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")
        python = self.spec["python"].command
        python(
            "-m", "pip", "install", *offline, "--ignore-installed", "--prefix", self.prefix, copy
        )

    def _check_example(self, name, *args, expected="exact"):
        """Builds an installed example against the install, and runs it."""
        build = os.path.abspath(name)
        # An external's prefix, such as /usr, may also hold rivals of what Spack built.
        linked = sorted(self.spec.traverse(deptype="link"), key=lambda spec: spec.external)
        search_path = self.define("CMAKE_PREFIX_PATH", [spec.prefix for spec in linked])
        source = self.prefix.share.kmiso.examples.join(name)
        cmake = Executable(self.spec["cmake"].prefix.bin.cmake)
        cmake("-S", source, "-B", build, search_path, *self._kokkos_args())
        cmake("--build", build)
        example = Executable(join_path(build, name))
        check_outputs([expected], example(*args, output=str.split, error=str.split))

    def test_custom_problem(self):
        """build and run a user's own problem"""
        config = self.prefix.share.kmiso.examples.custom_problem.join("column.yaml")
        self._check_example(
            "custom_problem", "run", config, "io.enabled=false", expected="M cell-steps/s"
        )

    def test_heat_equation(self):
        """build and run a solver on the core alone"""
        self._check_example("heat_equation")

    def test_fortran_driver(self):
        """build and run a Fortran program"""
        if self.spec.satisfies("~fortran"):
            raise SkipTest("Needs +fortran")
        self._check_example("fortran_driver")

    def test_python_package(self):
        """import the Python package"""
        if self.spec.satisfies("~python"):
            raise SkipTest("Needs +python")
        self.spec["python"].command("-c", "import kmiso, kmiso.plotting")
