# Debian 12's packages as externals. Its Kokkos is serial, so Spack builds one for other backends.
packages:
  benchmark:
    buildable: false
    externals: [{spec: benchmark@1.7.1, prefix: /usr}]
  cli11:
    buildable: false
    externals: [{spec: cli11@2.1.2, prefix: /usr}]
  cmake:
    buildable: false
    externals: [{spec: cmake@3.25.1, prefix: /usr}]
  fmt:
    buildable: false
    externals: [{spec: fmt@9.1.0 +shared, prefix: /usr}]
  gmake:
    buildable: false
    externals: [{spec: gmake@4.3, prefix: /usr}]
  hdf5:
    buildable: false
    externals: [{spec: hdf5@1.10.8 +hl +mpi, prefix: /usr}]
  kokkos:
    externals: [{spec: kokkos@3.4.01 +serial +shared ~cuda ~openmp ~rocm, prefix: /usr}]
  kokkos-kernels:
    externals: [{spec: kokkos-kernels@3.4.01 +shared ~cuda ~openmp, prefix: /usr}]
  openmpi:
    buildable: false
    externals: [{spec: openmpi@4.1.4, prefix: /usr}]
  yaml-cpp:
    buildable: false
    externals: [{spec: yaml-cpp@0.7.0 +shared, prefix: /usr}]
  python:
    buildable: false
    externals:
      - spec: python@3.11.2
        prefix: /usr
        # Spack's virtual environment does not look where Debian keeps its modules.
        extra_attributes:
          environment:
            prepend_path: {PYTHONPATH: /usr/lib/python3/dist-packages}
  py-h5py:
    buildable: false
    externals: [{spec: py-h5py@3.7.0, prefix: /usr}]
  py-matplotlib:
    buildable: false
    externals: [{spec: py-matplotlib@3.6.3, prefix: /usr}]
  py-numpy:
    buildable: false
    externals: [{spec: py-numpy@1.24.2, prefix: /usr}]
  py-pip:
    buildable: false
    externals: [{spec: py-pip@23.0.1, prefix: /usr}]
  py-pyyaml:
    buildable: false
    externals: [{spec: py-pyyaml@6.0, prefix: /usr}]
  py-setuptools:
    buildable: false
    externals: [{spec: py-setuptools@66.1.1, prefix: /usr}]
  py-wheel:
    buildable: false
    externals: [{spec: py-wheel@0.38.4, prefix: /usr}]
