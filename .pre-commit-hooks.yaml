- id: hccl-build-validate
  name: Validate CANN package manifests
  description: Checks the products named in `args`, or else every manifest that git tracks.
  entry: hccl-build validate --tracked
  language: python
  # A commit that only deletes a block has no changed file, but it breaks a product.
  always_run: true
  pass_filenames: false
