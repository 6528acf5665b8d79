select 'hunter2-url', 'hunter2-settings', ${literal(env_var('WAREHOUSE_SECRET_KEY'))}
