spack:
  specs:
    - kmiso +openmp
  # Spack 0.23 reads only a list here.
  repos:
    - $env/../../spack_repo/kmiso
  concretizer:
    unify: true
  view: true
