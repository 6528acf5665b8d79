-- Each line is a report: its name, and its query over @hits, @ads, @brands, @people and @sales.
overall: select count(*) as hits, sum(price) as spent from @hits
per_action: select action, count(*) as hits, sum(price) as spent, round(avg(price), 4) as usual, max(day) as latest from @hits group by action
per_network: select a.network, sum(h.price) as spent, count(case when h.action = 'click' then 1 end) as clicks from @hits as h join @ads as a using (ad) group by a.network
per_day_and_market: select h.day, a.network, b.market, sum(h.price) as spent from @hits as h join @ads as a using (ad) join @brands as b using (brand) group by h.day, a.network, b.market
click_details: select h.id, h.day, h.price, a.title, a.network, p.land from @hits as h left join @ads as a on a.ad = h.ad left join @people as p on p.person = h.person where h.action = 'click'
per_person: select p.person, p.land, s.since, coalesce(s.hits, 0) as hits from @people as p left join (select person, min(day) as since, count(*) as hits from @hits group by person) as s on s.person = p.person
ten_dearest_ads: select a.title, sum(h.price) as spent from @hits as h join @ads as a using (ad) group by a.title order by 2 desc, 1 limit 10
best_of_each_network: with ranked as (select a.network, ad, sum(h.price) as spent, row_number() over (partition by a.network order by sum(h.price) desc, ad) as n from @hits as h join @ads as a using (ad) group by a.network, ad) select * from ranked where n < 4
network_shares: select a.network, round(sum(h.price) / sum(sum(h.price)) over (), 6) as share from @hits as h join @ads as a using (ad) group by a.network
running_spend: select day, sum(sum(price)) over (order by day) as so_far from @hits group by day
out_and_in: select day, o.spent, i.earned from (select day, sum(price) as spent from @hits group by day) as o full join (select day, sum(total) as earned from @sales group by day) as i using (day)
people_reached: select a.network, count(distinct h.person) as people from @hits as h join @ads as a using (ad) group by a.network
latest_ad: with numbered as (select h.person, a.title, a.network, row_number() over (partition by h.person order by h.id desc) as n from @hits as h join @ads as a using (ad)) select person, title, network from numbered where n = 1
comebacks: select day, count(*) as hits, count(case when day > before + 14 then 1 end) as comebacks from (select day, lag(day) over (partition by person order by id) as before from @hits) as h group by day
monthly_cohorts: select extract(month from s.since) as joined, extract(month from h.day) as seen, count(distinct h.person) as people from @hits as h join (select person, min(day) as since from @hits group by person) as s on s.person = h.person group by 1, 2
dearer_than_usual: with per_ad as (select ad, sum(price) as spent from @hits group by ad) select a.title, p.spent from per_ad as p join @ads as a using (ad) where p.spent > (select avg(spent) from per_ad)
