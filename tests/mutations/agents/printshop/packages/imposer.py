def per_sheet(sheet, piece, margin=0):
    """How many pieces fit on a sheet, whichever way round takes more. Sizes are (width, height)."""
    width, height = (side + 2 * margin for side in piece)
    upright = (sheet[0] // width) * (sheet[1] // height)
    turned = (sheet[0] // height) * (sheet[1] // width)
    return max(upright, turned)
