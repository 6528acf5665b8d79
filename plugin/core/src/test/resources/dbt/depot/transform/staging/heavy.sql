{{ config(materialized='ephemeral') }}
select id, weight > (select heavy from {{ ref('scales', 'units') }}) as is_heavy from {{ var('parcels') }}
