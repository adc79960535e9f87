name: Tollgate Print
mis_url: <backend>

models:
  model: scripted-large
  temperature: 0.3
  max_steps: 8

press:
  sheet: SRA3
  spoil_sheets: 40

artwork:
  min_dpi: 300
  bleed_mm: 3

prices:
  setup_pence: 2140
  click_pence: 8
  vat_percent: 20
  zero_rated: [flyers, booklets]

terms:
  retail: {discount_percent: 0, plain_boxes: false}
  trade: {discount_percent: 25, plain_boxes: true}
