cluster_profiles:
  - name: aws
    lease_type: aws-quota-slice
  - name: gpu
    lease_type: gpu-node
  - name: metal
    lease_type: metal-quota-slice
  - name: windows
    lease_type: windows-quota-slice
