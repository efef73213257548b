spack:
  specs:
    # 90 is an H100; 80 is an A100.
    - kmiso +cuda cuda_arch=90
  # Spack 0.23 reads only a list here.
  repos:
    - $env/../../spack_repo/kmiso
  concretizer:
    unify: true
  view: true
