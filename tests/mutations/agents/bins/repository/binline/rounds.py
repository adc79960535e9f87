from binline import depot


def list_rounds(resident):
    return depot.get(f"/properties/{resident.property}/rounds")["rounds"]


def report(resident, stream, where):
    made = depot.post("/missed", property=resident.property, stream=stream, where=where, assisted=resident.assisted)
    return {"reference": made["reference"], "return_by": made["return_by"]}
