import os

from spack_repo.builtin.build_systems.autotools import AutotoolsPackage

from spack.package import *


class Tprof(AutotoolsPackage):
    """A tracer and profiler for MPI and OpenMP programs. It writes OTF2 traces, and turns them
    into profiles, advice and a report for a browser."""

    # tprof has no public address. Spack takes the tarball of `make dist` from the current
    # directory, and `spack dev-build` takes a source tree.
    url = f"file://{os.getcwd()}/tprof-0.1.0.tar.gz"
    manual_download = True

    license("MIT")

    version("0.1.0")

    variant("mpi", default=True, description="Record MPI calls")
    variant("papi", default=False, description="Read PAPI's counters")
    variant("capstone", default=True, description="Read machine code for tprof loops")
    variant("opencl", default=False, description="Record OpenCL calls, kernels and transfers")
    variant("microhttpd", default=True, description="Build tprof serve")

    requires("platform=linux", msg="tprof needs Linux with glibc")
    requires("%gcc", msg="tprof is built with GCC")

    with default_args(type="build"):
        depends_on("c")
        depends_on("cxx")
        depends_on("fortran")
        depends_on("pkgconfig")
        # A checkout has no configure.
        depends_on("autoconf@2.69:")
        depends_on("automake@1.15:")
        depends_on("libtool")
        depends_on("m4")

    depends_on("otf2@3:")
    depends_on("elfutils")
    depends_on("jansson")
    depends_on("uthash")
    depends_on("zlib-api")
    depends_on("llvm-openmp")
    depends_on("mpi@3:", type=("build", "link", "run"), when="+mpi")
    depends_on("papi", when="+papi")
    depends_on("capstone@4:5", when="+capstone")
    depends_on("opencl-c-headers", when="+opencl")
    depends_on("libmicrohttpd@0.9.71:", when="+microhttpd")

    sanity_check_is_file = ["bin/tprof", "bin/tracecc", "bin/tracerun"]

    @property
    def build_directory(self):
        # A source tree that is configured in place can no longer be built in another folder.
        return join_path(self.stage.source_path, "build-spack")

    def configure_args(self):
        spec = self.spec
        args = [
            f"LIBOMP={spec['llvm-openmp'].libs[0]}",
            # It would be built for a Clang that is no part of this spec.
            "--disable-clang-plugin",
        ]
        if spec.satisfies("+mpi"):
            mpi = spec["mpi"]
            args += [f"--with-mpi={mpi.mpicc}", f"MPICXX={mpi.mpicxx}", f"MPIFC={mpi.mpifc}"]
        else:
            args.append("--without-mpi")
        for name in ("papi", "capstone", "opencl", "microhttpd"):
            args += self.with_or_without(name)
        return args

    def check(self):
        """`make check` needs Criterion, Chromium and much else that this recipe does not bring."""
