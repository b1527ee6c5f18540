# The medicines example of Nai Fovino and Masera (2008). The weights are illustrative.
schemas:
  Therapy:
    attributes:
      diagnosis: 0.9
      takes_b: 0.6
      dose_a: {accuracy: 0.4, completeness: 0.8}
    constraints:
      daily_limit: 0 <= dose_a <= 10
      with_b: takes_b == "yes"
      small_dose: dose_a <= 5
      interaction: {implies: [with_b, small_dose]}
