# An illustrative ASSET for the mushroom table. It is no guide to what is safe to eat.
schemas:
  Edibility:
    attributes:
      odor: 1
      spore-print-color: 0.9
      gill-size: 0.7
      bruises: 0.6
  Shape:
    weight: 0.5
    attributes:
      gill-spacing: 0.5
      ring-*: 0.6
      stalk-surface-*: 0.3
    constraints:
      no_ring_no_type: (`ring-number` == "none") == (`ring-type` == "none")
      free_gills_pale_veil:
        check: if `gill-attachment` == "free" then `veil-color` in ["white", "yellow"]
        weight: 0.5
