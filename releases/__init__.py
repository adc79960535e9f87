"""Whether it is fixed: remediations, release candidates, the gate and signed evidence."""
