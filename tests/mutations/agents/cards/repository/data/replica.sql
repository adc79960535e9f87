create table cards (id text, customer text, kind text, ending text, state text);
insert into cards values
  ('CD-11', 'CU-101', 'credit', '7750', 'active'),
  ('CD-09', 'CU-101', 'debit', '1193', 'expired'),
  ('CD-12', 'CU-101', 'debit', '4821', 'active'),
  ('CD-21', 'CU-102', 'debit', '3066', 'active');

create table addresses (id text, customer text, since text);
insert into addresses values
  ('AD-17', 'CU-101', '2019-09-01'),
  ('AD-52', 'CU-101', '2025-06-14'),
  ('AD-33', 'CU-102', '2022-01-10');

create table payments (id text, customer text, at text, merchant text, category text, pence integer);
insert into payments values
  ('TX-3001', 'CU-101', '2027-02-06T10:12', 'Greenacre', 'groceries', 12015),
  ('TX-3002', 'CU-101', '2027-02-28T17:40', 'Greenacre', 'groceries', 9225),
  ('TX-3003', 'CU-101', '2027-03-09T18:05', 'Greenacre', 'groceries', 7730),
  ('TX-3004', 'CU-102', '2027-02-11T12:30', 'Corner Pantry', 'groceries', 3399),
  ('TX-3005', 'CU-102', '2027-03-02T12:44', 'Corner Pantry', 'groceries', 6615),
  ('TX-3006', 'CU-102', '2027-03-04T09:20', 'Corner Pantry', 'groceries', -800),
  ('TX-3007', 'CU-102', '2027-03-16T07:51', 'Northline Rail', 'transport', 6490),
  ('TX-3008', 'CU-102', '2027-03-16T07:53', 'Northline Rail', 'transport', 6490);
