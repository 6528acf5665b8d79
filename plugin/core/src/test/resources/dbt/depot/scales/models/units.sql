select '{{ var("unit") }}' as unit, {{ var('heavy') }} as heavy, '{{ model.package_name }}' as package_name
