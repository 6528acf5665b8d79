seeds:
  - name: product_users
    description: The sample data of Singdata's Lakehouse guides. Users.
    config:
      column_types:
        user_id: varchar
        signup_date: date
        country: varchar
        platform: varchar

  - name: ab_assignments
    description: The sample data of Singdata's Lakehouse guides. Experiment assignments.
    config:
      column_types:
        user_id: varchar
        experiment_id: varchar
        variant: varchar
        assigned_at: timestamp
