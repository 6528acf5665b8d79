-- These read the clock, or have a step beyond joins, groups and windows. The run's date is the last day of the hits.
last_month: select a.network, sum(h.price) as spent, count(*) as hits from @hits as h join @ads as a using (ad) where h.day > ${sql.today()} - 30 group by a.network
by_age: select case when h.day > ${sql.today()} - 90 then 'young' else 'old' end as age, action, count(*) as hits from @hits as h group by 1, 2
dated: select ad, sum(price) as spent, ${sql.today()} as dated from @hits group by ad
with_subtotals: select a.network, h.action, sum(h.price) as spent from @hits as h join @ads as a using (ad) group by rollup (a.network, h.action)
hundred_dearest: select id, ad, price from @hits order by price desc, id limit 100
clicks_beside_sales: select person, c.id, s.sale from (select id, person, day from @hits where action = 'click') as c full join @sales as s using (person, day)
never_paid_much: select person, land from @people where person not in (select person from @hits where action = 'click' and price > 9.8)
per_label: select label, count(*) as hits from @hits as h cross join unnest(array[h.action, 'any']) as l(label) group by label
