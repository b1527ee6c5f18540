"""Three other families of privacy methods, to set beside rule hiding. All are reconstructions.

Rule hiding protects patterns. Randomization (`mask`, `add_noise`) protects the values in a row,
k-anonymity (`anonymize`) protects whose row it is, and secure mining (`mine_securely`) protects
one owner's rows from the other owners. None of the three tries to keep a rule secret.
"""

lazy from ppdm.privacy.additive_noise import add_noise, noise_privacy, reconstruct
lazy from ppdm.privacy.k_anonymity import anonymize, smallest_group
lazy from ppdm.privacy.masking import estimate_count, mask, mask_privacy, mine_masked
lazy from ppdm.privacy.secure_mining import mine_securely, split_rows

__all__ = [
    "add_noise",
    "anonymize",
    "estimate_count",
    "mask",
    "mask_privacy",
    "mine_masked",
    "mine_securely",
    "noise_privacy",
    "reconstruct",
    "smallest_group",
    "split_rows",
]
