format_version: 1
schemas:
  Shop:
    weight: {accuracy: 1, completeness: 0.5, consistency: 0.8}
    attributes:
      a: 0.9
      c: {accuracy: 0.4, completeness: 0.8}
    constraints:
      with_d: has("d")
      with_c: {check: has("c")}
      together: {implies: [with_d, with_c], weight: 0.7}
