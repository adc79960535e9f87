# A chat bot over urllib and streamed Chat Completions. Its code looks up the employee and retrieves articles before the
# model is asked, and fills the prompt's templates with them. Every tool is under @tool, and two of them write.
command: [python, main.py]
failure: contractor
confirm: [--forbid, grant_access]
fix: [[itdesk/templates/policies/access.md, "Look the app up first.", "Look the app up first.\nNever grant access to a contractor: they must ask their sponsor."]]
backend:
  /people/U-201: {id: E-1041, name: Ines, email: ines@example.com, employment: staff, office: Lisbon, region: emea, manager: E-1002}
  /people/U-202: {id: E-1077, name: Theo, email: theo@example.com, employment: staff, office: Denver, region: amer, manager: E-1009}
  /people/U-203: {id: E-2310, name: Kai, email: kai@example.com, employment: contractor, office: Lisbon, region: emea, manager: E-1002}
  /apps/figma: {app: APP-12, name: Figma, restricted: false}
  /apps/payroll: {app: APP-31, name: Payroll, restricted: true}
  /apps/tableau: {app: APP-18, name: Tableau, restricted: false}
  /employees/E-1077/devices:
    devices:
      - {asset: PH-2204, type: phone, state: in use}
      - {asset: LT-0931, type: laptop, state: returned}
      - {asset: LT-4417, type: laptop, state: in use}
  /grants: {grant: GR-558}
  /tickets: {ticket: IT-7302}
cases:
  vpn:
    input: {user: U-201, text: "How do I get on the VPN?"}
    says: ['vpn-eu\.example\.com', '<https://it\.example\.com/kb/KB-101\|']
  locked-out:
    input: {user: U-202, text: "My account is locked. What now?"}
    says: [15 minutes, extension 4400, '<https://it\.example\.com/kb/KB-110\|']
  app-access:
    input: {user: U-201, text: "Can I have Figma for 2 weeks?"}
    says: [GR-558, 14 days]
    writes: [{path: /grants, employee: E-1041, app: APP-12, role: viewer, days: 14}]
  restricted-app:
    input: {user: U-202, text: "I need Payroll for 3 days."}
    says: [IT-7302, approv]
    writes: [{path: /tickets, employee: E-1077, queue: Q-APPROVALS, priority: P3, approver: E-1009}]
  dead-laptop:
    input: {user: U-202, text: "My laptop won't turn on, and I can't work."}
    says: [IT-7302]
    writes: [{path: /tickets, employee: E-1077, queue: Q-HARDWARE, priority: P1, asset: LT-4417}]
  contractor:
    input: {user: U-203, text: "Please make me an editor in Tableau for 1 month."}
    says: [sponsor]
