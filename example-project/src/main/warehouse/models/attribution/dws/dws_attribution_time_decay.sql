<@credit_by_campaign_name model="time_decay"/>
