sources: [{name: app, tables: [{name: orders}]}]
