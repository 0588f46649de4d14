period: 2026-01-01 to 2026-06-30
note: Amounts are MXN including IVA unless stated. Amounts on cleared items are not
  losses.
reconciliation:
  invoiced: 3322066.0
  received: 2917378.0
  net_receivable: 404688.0
  overdue: 104980.0
  not_yet_due: 336168.0
  client_overpayments: 36460.0
  bank_opening: 340784.16
  transfers_out: 2640000.0
  bank_closing: 618162.16
discrepancies:
- id: D01
  status: open
  type: overdue_invoice
  client: Empaques Sauceda SAPI de CV
  invoices:
  - INV-4252
  movements: []
  amount_mxn: 49880.0
  explanation: Monthly retainer, January 2026, due 2026-02-04; no payment found. 146
    days overdue at closing.
  action: Chase payment.
- id: D02
  status: open
  type: overdue_invoice
  client: Hoteles Montaño SA de CV
  invoices:
  - INV-4259
  movements: []
  amount_mxn: 29000.0
  explanation: Monthly retainer, February 2026, due 2026-03-05; no payment found.
    117 days overdue at closing.
  action: Chase payment.
- id: D03
  status: open
  type: overdue_invoice
  client: Logística Alcaraz SA de CV
  invoices:
  - INV-4304
  movements: []
  amount_mxn: 26100.0
  explanation: Monthly retainer, May 2026, due 2026-06-05; no payment found. 25 days
    overdue at closing.
  action: Chase payment.
- id: D04
  status: open
  type: duplicate_payment
  client: Textiles Velázquez SAPI de CV
  invoices:
  - INV-4261
  movements:
  - MOV519888
  - MOV521667
  amount_mxn: 30160.0
  explanation: Paid in full on 12 February and again on 16 February. No refund in
    this account.
  action: Check the operating account for a refund; otherwise refund or agree a credit
    (INV-4324, 21,866.00, is open).
- id: D05
  status: open
  type: overpayment
  client: Logística Balderas SA de CV
  invoices:
  - INV-4264
  movements:
  - MOV520547
  amount_mxn: 6300.0
  explanation: Paid 37,040.00 against 30,740.00, probably transposed digits. Never
    deducted from later payments.
  action: Refund or credit, unless already refunded from the operating account.
- id: D06
  status: open
  type: onerous_contract_clause
  client: Autopartes Barraza SA de CV
  invoices: []
  movements: []
  amount_mxn: 561000.0
  explanation: After 29 February 2028 the client may demand 11 months of free service,
    which the firm cannot refuse. Valued at 11 x 51,000 before IVA. Contingent, not
    a current debt.
  action: Take legal advice and renegotiate.
  contract: MSA-512, clause FIFTH (scan)
- id: D07
  status: cleared
  type: amendment_not_billed
  client: Alimentos Maldonado SA de CV
  invoices:
  - INV-4298
  - INV-4314
  movements:
  - MOV561043
  amount_mxn: 15776.0
  explanation: 'May and June were billed at 38,000 although the amendment states 44,800
    (gap: 13,600 plus IVA). Its third clause says the original agreement governs any
    conflict, the fee included, so billing follows the text.'
  action: Do not back-bill. If the rise was intended, have a corrected amendment signed.
  contract: MSA-508-A1, clause THIRD
- id: D08
  status: cleared
  type: foreign_currency_payment
  client: Hoteles Guajardo SAPI de CV
  invoices:
  - INV-4265
  movements:
  - MOV528690
  amount_mxn: 65540.0
  explanation: USD 3,541.65 at 18.5055 credited 65,540.00 pesos, the full invoice.
    The contract calls for pesos and counts the pesos credited; no shortfall.
  action: None needed.
  contract: MSA-506, clause FOURTH
- id: D09
  status: cleared
  type: split_payment
  client: Logística Alcaraz SA de CV
  invoices:
  - INV-4285
  movements:
  - MOV548251
  - MOV552212
  amount_mxn: 26100.0
  explanation: 12,000 plus 14,100 settles the invoice.
  action: None needed.
- id: D10
  status: cleared
  type: split_payment
  client: Textiles Velázquez SAPI de CV
  invoices:
  - INV-4278
  movements:
  - MOV550162
  - MOV552978
  amount_mxn: 34394.0
  explanation: 17,000 plus 17,394 settles the invoice. The second part came four days
    late.
  action: None needed.
- id: D11
  status: cleared
  type: payer_name_mismatch
  client: Logística Zambrano SA de CV
  invoices:
  - INV-4267
  - INV-4276
  - INV-4289
  - INV-4301
  - INV-4309
  - INV-4313
  movements:
  - MOV541585
  - MOV547159
  - MOV547695
  - MOV558998
  - MOV567882
  - MOV573411
  amount_mxn: 0.0
  explanation: The bank spells it SAMBRANO. RFC, invoice references and amounts all
    match.
  action: None needed.
- id: D12
  status: cleared
  type: fee_differs_from_original_contract
  client: Hoteles Guajardo SAPI de CV
  invoices:
  - INV-4274
  - INV-4286
  - INV-4306
  - INV-4319
  movements:
  - MOV539017
  - MOV550832
  - MOV563827
  - MOV572067
  amount_mxn: 0.0
  explanation: A signed amendment, which prevails, raises the fee from 56,500 to 60,400
    from March. Billed correctly.
  action: None needed.
  contract: MSA-506-A1
- id: D13
  status: cleared
  type: fee_differs_from_original_contract
  client: Empaques Sauceda SAPI de CV
  invoices:
  - INV-4272
  - INV-4280
  - INV-4297
  - INV-4317
  movements:
  - MOV539051
  - MOV550623
  - MOV556920
  amount_mxn: 0.0
  explanation: A signed amendment, which prevails, raises the fee from 43,000 to 48,100
    from March. Billed correctly.
  action: None needed.
  contract: MSA-509-A1
- id: D14
  status: cleared
  type: fee_differs_from_original_contract
  client: Maderas Pedraza SA de CV
  invoices:
  - INV-4287
  - INV-4300
  - INV-4312
  movements:
  - MOV553817
  - MOV558830
  - MOV570649
  amount_mxn: 0.0
  explanation: A signed amendment, which prevails, raises the fee from 30,500 to 35,100
    from April. Billed correctly.
  action: None needed.
  contract: MSA-510-A1
- id: D15
  status: cleared
  type: withdrawals_without_invoice
  client: Xolo Consulting SC
  invoices: []
  movements:
  - MOV514854
  - MOV525822
  - MOV538900
  - MOV550632
  - MOV562503
  - MOV575211
  amount_mxn: 2640000.0
  explanation: Six month-end transfers to the firm's own operating account, under
    its own RFC. That account's statement was not supplied.
  action: None needed.
- id: D16
  status: cleared
  type: not_yet_due
  client: Alimentos Maldonado SA de CV
  invoices:
  - INV-4314
  movements: []
  amount_mxn: 44080.0
  explanation: Unpaid at closing, but not due until 2026-07-17.
  action: None needed.
- id: D17
  status: cleared
  type: not_yet_due
  client: Autopartes Barraza SA de CV
  invoices:
  - INV-4315
  movements: []
  amount_mxn: 59160.0
  explanation: Unpaid at closing, but not due until 2026-07-03.
  action: None needed.
- id: D18
  status: cleared
  type: not_yet_due
  client: Empaques Sauceda SAPI de CV
  invoices:
  - INV-4317
  movements: []
  amount_mxn: 55796.0
  explanation: Unpaid at closing, but not due until 2026-07-04.
  action: None needed.
- id: D19
  status: cleared
  type: not_yet_due
  client: Logística Alcaraz SA de CV
  invoices:
  - INV-4321
  movements: []
  amount_mxn: 26100.0
  explanation: Unpaid at closing, but not due until 2026-07-08.
  action: None needed.
- id: D20
  status: cleared
  type: not_yet_due
  client: Textiles Velázquez SAPI de CV
  invoices:
  - INV-4324
  movements: []
  amount_mxn: 21866.0
  explanation: Unpaid at closing, but not due until 2026-07-16.
  action: None needed.
- id: D21
  status: cleared
  type: not_yet_due
  client: Maderas Pedraza SA de CV
  invoices:
  - INV-4325
  movements: []
  amount_mxn: 63742.0
  explanation: Unpaid at closing, but not due until 2026-08-02.
  action: None needed.
- id: D22
  status: cleared
  type: not_yet_due
  client: Logística Alcaraz SA de CV
  invoices:
  - INV-4326
  movements: []
  amount_mxn: 52316.0
  explanation: Unpaid at closing, but not due until 2026-07-19.
  action: None needed.
- id: D23
  status: cleared
  type: not_yet_due
  client: Hoteles Montaño SA de CV
  invoices:
  - INV-4327
  movements: []
  amount_mxn: 13108.0
  explanation: Unpaid at closing, but not due until 2026-07-29.
  action: None needed.
