<@credit_by_campaign_name model="linear"/>
