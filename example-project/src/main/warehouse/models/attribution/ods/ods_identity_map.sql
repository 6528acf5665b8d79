select user_id, min(person_id) as person_id
from ${source('ads', 'ad_identity_map')}
where user_id is not null and person_id is not null
group by user_id
