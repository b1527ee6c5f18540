name: exact
node_limit: 5000
time_limit: 60.0
