name: maxmin_rules
merge: true
