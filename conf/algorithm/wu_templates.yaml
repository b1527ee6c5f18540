name: wu_templates
strict: true
