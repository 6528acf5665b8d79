-- depends_on: {{ ref('parcels') }}
select id, carrier, {{ scales.weight('grams') }} as weight, postcode, scanned
from {{ source('landing', 'scans') }}
where day = {{ var('day') }}
