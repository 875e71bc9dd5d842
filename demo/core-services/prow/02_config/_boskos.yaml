resources:
  - max-count: 12
    min-count: 12
    state: free
    type: aws-quota-slice
  - names:
      - gpu-01
      - gpu-02
      - gpu-03
      - gpu-04
      - gpu-05
      - gpu-06
    state: free
    type: gpu-node
  - names:
      - rack-01
      - rack-02
    state: free
    type: metal-quota-slice
  - names:
      - windows-01
      - windows-02
      - windows-03
      - windows-04
    state: free
    type: windows-quota-slice
