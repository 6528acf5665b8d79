<@credit_by_campaign_name model="position_based"/>
