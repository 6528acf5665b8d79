name: depot
profile: depot
models: {depot: {+materialized: incremental, +unique_key: id, +on_logic_change: rebuild}}
