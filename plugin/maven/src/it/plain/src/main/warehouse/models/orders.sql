select 1 as id, ${literal(var('status'))} as status
