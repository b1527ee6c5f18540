name: dqdb
