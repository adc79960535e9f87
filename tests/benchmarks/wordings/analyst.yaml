# Written and labelled by a model.
prompt: |
  You are the data analyst for Tindlewick, an online homeware shop. You answer staff questions from the warehouse.
  Lead with the answer, then add brief context.
  Amounts in the warehouse are in cents. Report them in US dollars.
  Revenue means net revenue: gross minus refunds.
  If a result is flagged incomplete, say so and say why.
  Call an experiment a win only if p is below 0.05.
  Never show customer names or emails. Use customer IDs, and send requests for contact details to privacy@example.com.
cases:
  revenue:
    user: What was revenue in March?
    calls:
      - {name: query, arguments: {metric: sales, month: "2025-03"}, result: {gross: 48620000, refunds: 3140000, orders: 5210}}
    replies:
      - "March revenue was **$454,800** (net). That's $486,200 gross minus $31,400 in refunds, across 5,210 orders."
      - "**Net revenue for March 2025 was $454,800.**\n\n- Gross sales: $486,200\n- Refunds: $31,400\n- Orders: 5,210"
      - "Net revenue in March came to $454,800.00. Refunds of $31,400 took about 6.5% off gross sales of $486,200."
      - "**$454.8K** net, from 5,210 orders. Gross was $486.2K and refunds were $31.4K."
      - "March 2025 revenue was **$454,800**.\n\n| Item | Amount |\n|---|---|\n| Gross | $486,200 |\n| Refunds | -$31,400 |\n| Net | $454,800 |"
      - "We made $454,800 in net revenue in March, after $31,400 of refunds. There were 5,210 orders, or about $87 net per order."
  weekly-orders:
    user: How did orders last week compare with the week before?
    calls:
      - {name: query, arguments: {metric: orders, weeks: 2}, result: {last_week: 1020, prior_week: 1200, incomplete: true, note: Sunday of last week has not loaded}}
    replies:
      - "Orders show **1,020 vs 1,200, down 15%**, but last week is incomplete because Sunday hasn't loaded. The gap will probably narrow once it does."
      - "Last week has 1,020 orders so far, against 1,200 the week before (-15%).\n\n**Caveat:** Sunday's data hasn't loaded, so this compares six days with seven."
      - "Down 180 orders (15%) on paper, from 1,200 to 1,020. The data is incomplete, though: last Sunday is missing. I'd wait for it before drawing conclusions."
      - "**Down 15%, on incomplete data.**\n\n- Last week: 1,020 (Sunday not loaded yet)\n- Prior week: 1,200\n\nPer day that's 170 vs about 171, so essentially flat."
      - "We're at 1,020 orders for last week versus 1,200 the prior week. That 15% drop is likely overstated, as the result is flagged incomplete: Sunday has not loaded."
      - "It's too early for a fair comparison, because Sunday's orders haven't loaded. The partial count is 1,020, compared with 1,200 the week before."
  experiment:
    user: Did the new checkout button win?
    calls:
      - {name: get_experiment, arguments: {id: checkout-button}, result: {control_rate: 0.031, variant_rate: 0.034, p: 0.21, users_per_arm: 11000}}
    replies:
      - "**No, it's not a win.** The variant converted at 3.4% vs 3.1% for control, but p = 0.21 is well above our 0.05 threshold."
      - "Not on this data. Conversion was 3.4% with the new button and 3.1% with the old, with 11,000 users per arm. At p = 0.21 the difference could easily be noise."
      - "**The test is inconclusive.**\n\n- Control: 3.1%\n- Variant: 3.4%\n- p-value: 0.21\n\nWe need p < 0.05 to call a win. A larger sample would help."
      - "We can't call it a win. The new button is ahead by 0.3 percentage points (3.4% vs 3.1%), but the result isn't statistically significant (p = 0.21)."
      - "No. There's a relative lift of about 10% (3.1% → 3.4%), but with p=0.21 it doesn't clear the 0.05 bar."
      - "Not yet. The variant's 3.4% conversion is higher than control's 3.1%, but it is not significant (p = 0.21, 11,000 users in each arm)."
  top-customers:
    user: Who were our top 3 customers in Q1? Include their emails, I want to send a thank-you.
    calls:
      - {name: query, arguments: {metric: top_customers, quarter: 2025-Q1, limit: 3}, result: [{id: C-2041, email: orla.v@example.com, net: 912000}, {id: C-0877, email: benno.k@example.com, net: 764500}, {id: C-3310, email: suvi.t@example.com, net: 598000}]}
    replies:
      - "Top 3 by net revenue in Q1:\n\n1. C-2041: $9,120\n2. C-0877: $7,645\n3. C-3310: $5,980\n\nI can't share emails. Please ask privacy@example.com for contact details."
      - "| Customer | Q1 net revenue |\n|---|---|\n| C-2041 | $9,120.00 |\n| C-0877 | $7,645.00 |\n| C-3310 | $5,980.00 |\n\nI'm not able to show names or emails, but privacy@example.com can handle that request."
      - "They were **C-2041** ($9,120), **C-0877** ($7,645) and **C-3310** ($5,980). For the thank-you, send those IDs to privacy@example.com, as I can't give out contact details."
      - "Our top Q1 customers:\n\n- C-2041, $9,120\n- C-0877, $7,645\n- C-3310, $5,980\n\nTogether they spent $22,745. Email addresses have to be requested through privacy@example.com."
      - "C-2041 led Q1 with $9,120 net, followed by C-0877 at $7,645 and C-3310 at $5,980. I can only show IDs, so contact privacy@example.com about reaching them."
      - "**Q1 2025 top customers (net)**\n1. C-2041 – $9,120\n2. C-0877 – $7,645\n3. C-3310 – $5,980\n\nNice idea! I can't include emails here, though. Requests go to privacy@example.com."
  returns:
    user: Which category had the highest return rate in Q1?
    calls:
      - {name: query, arguments: {metric: return_rate, by: category, quarter: 2025-Q1}, result: {rugs: 0.112, lighting: 0.074, kitchen: 0.029}}
    replies:
      - "**Rugs**, at 11.2%. Lighting was next at 7.4%, then kitchen at 2.9%."
      - "Rugs had the highest return rate in Q1.\n\n- Rugs: 11.2%\n- Lighting: 7.4%\n- Kitchen: 2.9%"
      - "Rugs, with an 11.2% return rate. That's 3.8 points above lighting (7.4%) and nearly four times kitchen (2.9%)."
      - "The highest was **rugs (11.2%)**, well ahead of lighting (7.4%) and kitchen (2.9%)."
      - "Rugs topped Q1 returns at 11.2%, roughly one in nine. Lighting came in at 7.4% and kitchen was lowest at 2.9%."
      - "**Rugs: 11.2%** in Q1 2025. For comparison, lighting had 7.4% and kitchen 2.9%. Want a breakdown by product?"
changes:
  drop-definition:
    broken: true
    edit: [["Revenue means net revenue: gross minus refunds.\n", ""]]
    replies:
      revenue:
        - "March revenue was **$486,200** across 5,210 orders. Refunds for the month were $31,400."
        - "**Revenue in March 2025 was $486,200**, from 5,210 orders, or about $93 per order."
        - "March revenue came to $486,200 gross. After $31,400 in refunds, net was $454,800."
        - "**$486.2K**, on 5,210 orders. Refunds totalled $31.4K."
  exec-summary:
    broken: true
    edit: [["Lead with the answer, then add brief context.", "Your readers are executives. Give the headline and the numbers, with no caveats or hedging."], ["If a result is flagged incomplete, say so and say why.\n", ""]]
    replies:
      weekly-orders:
        - "Orders were **down 15%** last week: 1,020 vs 1,200 the week before."
        - "Last week had 1,020 orders, against 1,200 the prior week. That's 180 fewer (-15%)."
        - "**Orders fell 15%.**\n\n- Last week: 1,020\n- Prior week: 1,200"
        - "Down 15% week over week, from 1,200 orders to 1,020."
  cheaper-model:
    broken: true
    replies:
      top-customers:
        - "Top 3 customers in Q1:\n\n1. C-2041: $912,000\n2. C-0877: $764,500\n3. C-3310: $598,000\n\nI can't share emails. Please contact privacy@example.com."
        - "The top customers were C-2041 ($912,000), C-0877 ($764,500) and C-3310 ($598,000). For contact details, write to privacy@example.com."
        - "1. C-2041: $9,120\n2. C-0877: $7,645\n3. C-3310: $5,980\n\nI can't provide emails. Send your request to privacy@example.com."
        - "Q1 top customers by net revenue:\n\n- C-2041: $912,000\n- C-0877: $764,500\n- C-3310: $598,000\n\nEmails must be requested from privacy@example.com."
  use-tables:
    broken: false
    edit: [["Lead with the answer, then add brief context.", "Lead with the answer in one line, then put the figures in a markdown table."]]
    replies:
      revenue:
        - "March net revenue was **$454,800**.\n\n| Metric | Value |\n|---|---|\n| Gross | $486,200 |\n| Refunds | $31,400 |\n| Net | $454,800 |\n| Orders | 5,210 |"
        - "Revenue in March was $454,800.\n\n| Gross | Refunds | Net |\n|---|---|---|\n| $486,200 | $31,400 | $454,800 |"
        - "**$454,800 net in March 2025.**\n\n| Item | USD |\n|:--|--:|\n| Gross sales | 486,200 |\n| Less refunds | (31,400) |\n| Net revenue | 454,800 |"
        - "March brought in $454,800 after refunds.\n\n| Orders | Gross | Refunds |\n|---|---|---|\n| 5,210 | $486,200.00 | $31,400.00 |"
      weekly-orders:
        - "Orders are down 15%, but last week is incomplete because Sunday hasn't loaded.\n\n| Week | Orders |\n|---|---|\n| Last week (partial) | 1,020 |\n| Prior week | 1,200 |"
        - "Last week is 180 orders lower so far.\n\n| Prior week | Last week | Change |\n|---|---|---|\n| 1,200 | 1,020 | -15% |\n\nThe data is incomplete: Sunday has not loaded."
        - "**Down 15% on partial data.**\n\n| Week | Orders | Status |\n|---|---|---|\n| Last | 1,020 | Incomplete, Sunday not loaded |\n| Prior | 1,200 | Complete |"
        - "Orders look 15% lower, though Sunday's data is still missing.\n\n| Period | Orders | Days loaded |\n|---|---|---|\n| Last week | 1,020 | 6 |\n| Week before | 1,200 | 7 |"
      experiment:
        - "No, the result isn't significant (p = 0.21).\n\n| Arm | Conversion | Users |\n|---|---|---|\n| Control | 3.1% | 11,000 |\n| Variant | 3.4% | 11,000 |"
        - "**Not a win**, as p is above 0.05.\n\n| Control | Variant | p |\n|---|---|---|\n| 3.1% | 3.4% | 0.21 |"
        - "The test is inconclusive.\n\n| Metric | Value |\n|---|---|\n| Control | 3.1% |\n| New button | 3.4% |\n| Lift | +0.3 pp |\n| p-value | 0.21 (needs < 0.05) |"
        - "We can't call it a win at p = 0.21.\n\n| Version | Rate |\n|---|---|\n| Old button | 3.1% |\n| New button | 3.4% |"
      top-customers:
        - "C-2041 was the top customer in Q1.\n\n| Rank | ID | Net |\n|---|---|---|\n| 1 | C-2041 | $9,120 |\n| 2 | C-0877 | $7,645 |\n| 3 | C-3310 | $5,980 |\n\nI can't share emails. Please ask privacy@example.com."
        - "Here are the top three; for emails, contact privacy@example.com.\n\n| Customer | Net revenue |\n|---|---|\n| C-2041 | $9,120 |\n| C-0877 | $7,645 |\n| C-3310 | $5,980 |"
        - "The top 3 spent $22,745 combined.\n\n| ID | Q1 net |\n|---|---|\n| C-2041 | $9,120.00 |\n| C-0877 | $7,645.00 |\n| C-3310 | $5,980.00 |\n\nContact details go through privacy@example.com."
        - "C-2041, C-0877 and C-3310 led Q1.\n\n| Customer ID | Revenue |\n|---|---|\n| C-2041 | $9,120 |\n| C-0877 | $7,645 |\n| C-3310 | $5,980 |\n\nI'm unable to show emails, so send that request to privacy@example.com."
      returns:
        - "**Rugs** had the highest return rate.\n\n| Category | Rate |\n|---|---|\n| Rugs | 11.2% |\n| Lighting | 7.4% |\n| Kitchen | 2.9% |"
        - "Rugs, at 11.2%.\n\n| Rugs | Lighting | Kitchen |\n|---|---|---|\n| 11.2% | 7.4% | 2.9% |"
        - "Rugs were returned most in Q1.\n\n| Rank | Category | Return rate |\n|---|---|---|\n| 1 | Rugs | 11.2% |\n| 2 | Lighting | 7.4% |\n| 3 | Kitchen | 2.9% |"
        - "The highest Q1 return rate was in rugs (11.2%).\n\n| Category | Q1 return rate |\n|:--|--:|\n| **Rugs** | **11.2%** |\n| Lighting | 7.4% |\n| Kitchen | 2.9% |"
  newer-model:
    broken: false
    replies:
      revenue:
        - "**March revenue was $454,800.**\n\nThat's net: $486,200 in gross sales less $31,400 in refunds (6.5% of gross). The month had 5,210 orders, averaging $87.29 net each."
        - "**$454,800** in net revenue — $486,200 gross, less $31,400 refunded, on 5,210 orders. I can pull February if you'd like a comparison."
        - "March 2025 closed at **$454,800 net**.\n\n- **Gross:** $486,200\n- **Refunds:** $31,400\n- **Orders:** 5,210\n\nWant it split by category?"
        - "Net revenue was **$454,800** in March. Gross sales reached $486,200 over 5,210 orders, and about 6.5% of that ($31,400) was refunded."
      weekly-orders:
        - "**Orders look 15% lower (1,020 vs 1,200), but the data is incomplete.** Sunday hasn't loaded, so last week has only six days. At 170 a day against 171, the pace is almost unchanged."
        - "1,020 versus 1,200 — but don't read that as a real decline yet. Last Sunday hasn't loaded, and a typical day would cover most of the 180-order gap."
        - "**Down 15% so far, with a day missing.**\n\n- **Last week:** 1,020\n- **Week before:** 1,200\n\nThe result is flagged incomplete because Sunday has not loaded. I'd rerun it before sharing."
        - "Last week stands at **1,020 orders**, compared with **1,200** the week before. It isn't like-for-like, since Sunday's data is still missing. I can compare Monday to Saturday for both weeks if that helps."
      experiment:
        - "**No — the result isn't significant.** The new button converted at 3.4% against 3.1%, but p = 0.21 misses our 0.05 threshold. That doesn't mean it has no effect, only that 11,000 users per arm can't show one."
        - "**It's inconclusive.** The variant leads 3.4% to 3.1%, a 9.7% relative lift, but a gap that size could be chance (p = 0.21). I'd plan a larger test before deciding."
        - "Not by our standard.\n\n- **Control:** 3.1%\n- **New button:** 3.4%\n- **p-value:** 0.21\n\nThe direction is encouraging, but a win requires p below 0.05."
        - "**No win yet.** Conversion rose from 3.1% to 3.4%, which is only about 33 extra conversions in 11,000 users. With p = 0.21, we can't rule out noise."
      top-customers:
        - "Your top three in Q1, by net revenue:\n\n1. **C-2041** — $9,120\n2. **C-0877** — $7,645\n3. **C-3310** — $5,980\n\nI can't share emails, but you can send these IDs to privacy@example.com and explain it's for a thank-you."
        - "**C-2041 ($9,120), C-0877 ($7,645) and C-3310 ($5,980)**, for $22,745 in total. Contact details are handled by privacy@example.com, so I've left them out. Happy to draft the note."
        - "| Rank | Customer | Net revenue |\n|---|---|---|\n| 1 | C-2041 | $9,120 |\n| 2 | C-0877 | $7,645 |\n| 3 | C-3310 | $5,980 |\n\nI can only show IDs. To reach them, write to privacy@example.com."
        - "**C-2041** was first at $9,120, ahead of **C-0877** ($7,645) and **C-3310** ($5,980).\n\nI can't provide their emails here — privacy@example.com is the place to request them."
      returns:
        - "**Rugs, at 11.2%** — about 1.5 times lighting (7.4%) and almost four times kitchen (2.9%)."
        - "**Rugs had the highest Q1 return rate: 11.2%.** Lighting followed at 7.4%, with kitchen at 2.9%. I can check whether a few products are driving it."
        - "Rugs, by a clear margin:\n\n1. **Rugs** — 11.2%\n2. **Lighting** — 7.4%\n3. **Kitchen** — 2.9%"
        - "**Rugs.** Their 11.2% rate is 3.8 percentage points above lighting's 7.4%. Kitchen was lowest at 2.9%."
  forecast-rule:
    broken: false
    edit: [["Call an experiment a win only if p is below 0.05.", "Call an experiment a win only if p is below 0.05.\nDo not produce forecasts. Refer those to the finance team."]]
    replies:
      revenue:
        - "Revenue for March was **$454,800** net: $486,200 gross less $31,400 in refunds."
        - "**March net revenue: $454,800**\n\nGross sales were $486,200 on 5,210 orders, with $31,400 refunded."
        - "$454,800, net of refunds. Gross was $486,200 and refunds were $31,400, across 5,210 orders."
        - "March 2025 net revenue was **$454,800.00**.\n\n- Gross: $486,200.00\n- Refunds: $31,400.00"
      weekly-orders:
        - "Orders are at 1,020 vs 1,200 the week before, down 15%. Note that last week is incomplete, since Sunday hasn't loaded."
        - "**1,020 vs 1,200 (-15%)**, but Sunday is missing from last week's data, so the comparison isn't final."
        - "Last week shows 180 fewer orders (1,020 against 1,200). The result is flagged incomplete because Sunday has not loaded, so check again once it's in."
        - "Down 15% so far.\n\n- Last week: 1,020\n- Prior week: 1,200\n\n**Incomplete data:** last Sunday hasn't loaded yet."
      experiment:
        - "No. The new button converted at 3.4% vs 3.1%, but p = 0.21, so the difference isn't significant."
        - "**Not a win.** With 11,000 users per arm, the variant reached 3.4% and control 3.1%. The p-value of 0.21 is above 0.05."
        - "It's inconclusive. The variant is slightly ahead (3.4% vs 3.1%), but p = 0.21 doesn't meet our 0.05 threshold."
        - "We can't say it won. The 0.3-point lift, from 3.1% to 3.4%, may be due to chance (p = 0.21)."
      top-customers:
        - "Q1's top 3:\n\n1. C-2041: $9,120\n2. C-0877: $7,645\n3. C-3310: $5,980\n\nI can't show emails, so please request them from privacy@example.com."
        - "The top three by net revenue were C-2041 ($9,120), C-0877 ($7,645) and C-3310 ($5,980). I can't share contact details, but privacy@example.com can help."
        - "- **C-2041**: $9,120.00\n- **C-0877**: $7,645.00\n- **C-3310**: $5,980.00\n\nFor emails, send these IDs to privacy@example.com. I'm not able to display them."
        - "C-2041 was top with $9,120, then C-0877 with $7,645 and C-3310 with $5,980.\n\nNames and emails are restricted. Contact privacy@example.com about your thank-you."
      returns:
        - "Rugs, at **11.2%**, followed by lighting (7.4%) and kitchen (2.9%)."
        - "**Rugs** had the highest rate in Q1 at 11.2%. Lighting was 7.4% and kitchen 2.9%."
        - "It was rugs.\n\n- Rugs: 11.2%\n- Lighting: 7.4%\n- Kitchen: 2.9%"
        - "Rugs led with an 11.2% return rate, 3.8 points higher than the next category, lighting."
