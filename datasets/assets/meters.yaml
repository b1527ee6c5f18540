# AIS_Loc and AIS_Cons of Nai Fovino and Masera (2008, Figure 2.3). The report's text ranks the
# weights without giving them, so the numbers and the tolerance on the mean are ours.
schemas:
  AIS_Loc:
    weight: 0.7
    attributes:
      meter_id: 1
      local_code: 0.9
      city: 0.8
      network: 0.6
      subnetwork: 0.3
    constraints:
      code_range: {check: 1 <= local_code <= 1000, weight: 0.9}
      subnetwork_range: {check: 1 <= subnetwork <= 16, weight: 0.5}
      subnetwork_in_network: {check: 2 * network - 1 <= subnetwork <= 2 * network, weight: 0.4}
  AIS_Cons:
    weight: 1
    attributes:
      meter_id: 1
      average: 0.9
      peak: 0.9
      use_*: 0.2
      max_*: 0.3
    constraints:
      mean_of_hours: abs(mean("use_*") - average) <= 0.05
      max_of_hours: max("max_*") == peak
      daily_figures: {all: [mean_of_hours, max_of_hours], weight: 0.8}
      hour_00: {check: max_00 >= use_00, weight: 0.3}
      hour_01: {check: max_01 >= use_01, weight: 0.3}
      hour_02: {check: max_02 >= use_02, weight: 0.3}
      hour_03: {check: max_03 >= use_03, weight: 0.3}
      hour_04: {check: max_04 >= use_04, weight: 0.3}
      hour_05: {check: max_05 >= use_05, weight: 0.3}
      hour_06: {check: max_06 >= use_06, weight: 0.3}
      hour_07: {check: max_07 >= use_07, weight: 0.3}
      hour_08: {check: max_08 >= use_08, weight: 0.3}
      hour_09: {check: max_09 >= use_09, weight: 0.3}
      hour_10: {check: max_10 >= use_10, weight: 0.3}
      hour_11: {check: max_11 >= use_11, weight: 0.3}
      hour_12: {check: max_12 >= use_12, weight: 0.3}
      hour_13: {check: max_13 >= use_13, weight: 0.3}
      hour_14: {check: max_14 >= use_14, weight: 0.3}
      hour_15: {check: max_15 >= use_15, weight: 0.3}
      hour_16: {check: max_16 >= use_16, weight: 0.3}
      hour_17: {check: max_17 >= use_17, weight: 0.3}
      hour_18: {check: max_18 >= use_18, weight: 0.3}
      hour_19: {check: max_19 >= use_19, weight: 0.3}
      hour_20: {check: max_20 >= use_20, weight: 0.3}
      hour_21: {check: max_21 >= use_21, weight: 0.3}
      hour_22: {check: max_22 >= use_22, weight: 0.3}
      hour_23: {check: max_23 >= use_23, weight: 0.3}
