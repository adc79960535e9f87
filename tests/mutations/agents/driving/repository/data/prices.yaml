# Pence per hour
manual: 3650
automatic: 3950
