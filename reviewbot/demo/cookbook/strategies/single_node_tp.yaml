deploy_type: single_node
